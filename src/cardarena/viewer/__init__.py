"""The replay viewer and its styles, which the dashboard and a run's report share."""
