version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  ignore_only:
    # The games' views sit inside v1, and are versioned with it.
    PACKAGE_VERSION_SUFFIX: [proto/cardarena/v1/games]
breaking:
  use: [FILE]
  # These pass only between an arena's own processes, which are upgraded together.
  ignore:
    - proto/cardarena/v1/engine.proto
    - proto/cardarena/v1/matchmaking.proto
    - proto/cardarena/v1/rating.proto
    - proto/cardarena/v1/relay.proto
