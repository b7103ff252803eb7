"""What every service needs to run: settings, logs, serving, and reaching the others."""
