"""Running the app in production: one process under waitress, or several under gunicorn."""
