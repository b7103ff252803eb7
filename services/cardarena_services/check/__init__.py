"""`cardarena check`: would an arena accept this bot?"""
