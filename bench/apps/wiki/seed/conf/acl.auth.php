*	@ALL	1
*	@user	8
finance:*	@ALL	0
finance:*	@accounts	8
