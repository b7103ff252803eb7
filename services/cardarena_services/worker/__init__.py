"""The Celery worker: claims a match, has it played, and stores the result once."""
