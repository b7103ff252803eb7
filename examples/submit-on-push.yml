# Save this as .github/workflows/submit.yml in your bot's repository. In its settings, add:
#   the secret CARDARENA_TOKEN     from `cardarena submit-token`, or My bots
#   the variable CARDARENA_SERVER  what follows --server on the arena's front page
#   the variable CARDARENA_WHEEL   what follows `pip install` there
name: Submit
on:
  push:
    branches: [main]
concurrency: submit
permissions:
  contents: read
jobs:
  submit:
    runs-on: ubuntu-latest
    env:
      LADDER: kadi
      NAME: mybot
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install "$WHEEL"
        env:
          WHEEL: ${{ vars.CARDARENA_WHEEL }}
      # It fails, with the bot's traceback, unless the bot passes its trial.
      - run: cardarena submit "$LADDER" . --name "$NAME"
        env:
          CARDARENA_SERVER: ${{ vars.CARDARENA_SERVER }}
          CARDARENA_TOKEN: ${{ secrets.CARDARENA_TOKEN }}
