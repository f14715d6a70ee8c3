uuldr
