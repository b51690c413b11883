"""Decision trees (ID3, C4.5), regression trees and random forests, which share one grower."""
