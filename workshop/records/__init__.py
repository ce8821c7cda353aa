"""What every other part shares: the record, its identifiers, and the comparing of names and life dates."""
