"""The Chinese edition, made from the English sources and a catalogue for each of them."""
