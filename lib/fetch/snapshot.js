// The document as a reader sees it: a shadow tree stands in for its host's
// children, and each slot for what is assigned to it. Gives [address, markup].
(limit) => {
	const flatten = (root) => {
		for (const host of root.querySelectorAll("*")) {
			const shadow = host.shadowRoot;
			if (!shadow)
				continue;
			flatten(shadow);
			for (const slot of shadow.querySelectorAll("slot")) {
				const assigned = slot.assignedNodes();
				if (assigned.length)
					slot.replaceWith(...assigned);
			}
			host.replaceChildren(...shadow.childNodes);
		}
	};
	flatten(document);
	for (const unseen of document.querySelectorAll("noscript"))
		unseen.remove();
	const markup = document.documentElement.outerHTML.slice(0, limit);
	return [location.href, markup];
}
