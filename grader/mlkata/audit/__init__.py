"""The gate for a bank: is it complete, fair and sharp?"""

from mlkata.audit.findings import GATES, Findings
from mlkata.audit.run import audit

__all__ = ["GATES", "Findings", "audit"]
