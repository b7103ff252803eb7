"""Running a bot: its process, pipes and protocols, and the jobs that spread play over cores."""
