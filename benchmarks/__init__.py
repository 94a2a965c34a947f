"""How fast mlkata is, as ratios from one run: `python -m benchmarks --help`. Linux only."""
