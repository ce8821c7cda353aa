"""What the services share: who answers a look-up, HTTP, and good manners."""
