"""Who is who across a corpus: from the names in archives to entities. docs/linking.md explains."""
