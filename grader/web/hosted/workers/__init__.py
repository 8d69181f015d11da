"""Work that no request waits for: running code, closing attempts and sending mail."""
