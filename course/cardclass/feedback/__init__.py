"""What a student is told: errors and their causes in words, notes on design, text and HTML."""
