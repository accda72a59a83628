"""Files that come by page or API, from their arrival to their import."""
