"""What the jobs compute from the document. Features get these from `Workspace.shared`."""
