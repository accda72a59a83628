"""Several test sets seen as one."""
