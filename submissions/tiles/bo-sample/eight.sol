Up Up Right Left Left Down Right
