"""What was assigned: its plan, policy, frozen bank and handouts."""
