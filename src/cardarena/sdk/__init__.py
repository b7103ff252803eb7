"""What a bot is (`bot`), running one (`process`), and reaching an arena with it (`arena`)."""
