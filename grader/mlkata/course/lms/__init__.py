"""Files of learning management systems: rosters, bulk downloads, gradebooks and feedback bundles."""
