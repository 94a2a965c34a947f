"""The class report: one offline page that says what to reteach."""
