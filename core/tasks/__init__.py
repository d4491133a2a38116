"""What `import sightwalk` adds to the core: one call for each task, with settings as keywords."""
