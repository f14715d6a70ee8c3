uulddr
