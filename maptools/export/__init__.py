"""Maps for game engines and editors. Nothing here touches the disk."""
