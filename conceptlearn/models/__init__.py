"""What learners give back: decision lists, trees and concepts."""
