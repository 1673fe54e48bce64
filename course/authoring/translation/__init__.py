"""The other languages' editions, made from the English sources and a .po file for each."""
