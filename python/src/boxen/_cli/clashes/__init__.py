"""What `boxen clash` finds, and the forms in which it hands that on."""
