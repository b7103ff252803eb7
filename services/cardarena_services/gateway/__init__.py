"""The Gateway: the public gRPC API, and the relay to connected bots."""
