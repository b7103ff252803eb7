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
