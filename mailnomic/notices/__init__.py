"""What people are told: receipts, news and results as data, and their rendering as text and HTML."""
