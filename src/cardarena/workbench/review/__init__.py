"""Finding a bot's costliest decisions, and the habits behind them."""
