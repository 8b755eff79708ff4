"""Serving the app: its guards, its login, and the projects and samples that it offers."""
