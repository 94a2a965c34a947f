"""The store of facts, and the one function from facts to a mark."""
