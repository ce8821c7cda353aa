"""What the services share: checking arguments, HTTP, good manners, and saved replies."""
