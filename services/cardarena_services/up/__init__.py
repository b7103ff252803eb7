"""`cardarena up`: every service on one machine, with nothing else to install."""
