"""Shards in; tables and memory-mapped arrays out. One index serves every detector."""
