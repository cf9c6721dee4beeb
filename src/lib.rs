//! Animation graphs for crowds.
