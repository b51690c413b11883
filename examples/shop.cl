% Three linked tables: who leaves a shop is told by their orders, and by the items in those.
%
% The same from the command line, and as SQL:
%     conceptlearn learn examples/shop --target customers.churned -o churn.cl
%     conceptlearn export churn.cl --to sql --typed

:- data(shop, [
    target('customers.churned'),
    keys(['orders.customer_id=customers.customer_id', 'items.order_id=orders.order_id']),
    ignore(['items.item_id'])
]).

?- learn(relational).

% The aggregates that the rules use are now attributes of the examples.
?- once(example(X, Class)), count_orders_returned(X, Returns).
%= X = row(north, 45, 25, 0), Class = no, Returns = 0

% A customer of 30 from the north, who spent nothing on tools and returned two orders:
?- churned(row(north, 30, 0, 2), Answer).
%= Answer = yes
