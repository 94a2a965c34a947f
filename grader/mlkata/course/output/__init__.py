"""Every view of a mark: pages, notebooks, tables and the report."""
