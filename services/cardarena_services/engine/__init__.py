"""The Engine: the referee behind a gRPC stream."""
