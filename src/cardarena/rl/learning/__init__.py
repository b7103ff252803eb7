"""The trainer behind `cardarena train`: PPO by self-play, in numpy."""
