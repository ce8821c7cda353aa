"""The outside services, and what answers in their place when they cannot be asked."""
