"""All that touches ZeroMQ: routing, admission and connections."""
