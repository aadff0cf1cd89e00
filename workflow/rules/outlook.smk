"""Rules of the outlook stage."""
