"""Charts and components that the pages share."""
