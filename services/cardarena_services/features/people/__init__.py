"""Tables at which a person plays."""
