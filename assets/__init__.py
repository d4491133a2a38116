"""Sample buildings."""
